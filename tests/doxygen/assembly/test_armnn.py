"""Arm NN's published pages: known answers around its macros, and the page that 22.x lacks."""

import pytest

from tests.doxygen.assembly.sites import read_site


@pytest.fixture(scope="module")
def old(site):
    return read_site(site("armnn-published", "22.05"))


def test_a_deprecation_macro_gives_its_message(site, tmp_path):
    for name in ("classarmnn_1_1_i_network.html", "_i_network_8hpp_source.html"):
        (tmp_path / name).write_bytes((site("armnn", "24.02") / name).read_bytes())
    messages = {symbol.own_name: symbol.deprecated for symbol in read_site(tmp_path).symbols}
    assert messages["AddAdditionLayer"] == "Use AddElementwiseBinaryLayer instead"
    assert messages["AddElementwiseBinaryLayer"] is None


def test_macros_leave_no_false_members_and_hide_no_declaration(old):
    declared = [symbol for symbol in old.symbols if symbol.kind != "define"]
    assert not [s for s in declared if "ARMNN_DEPRECATED" in s.signature or "_DEPRECATE_WARN" in s.signature]
    assert not [s for s in declared if s.own_name in ("TEST_SUITE", "FLATBUFFERS_FINAL_CLASS")]
    support = [symbol for symbol in declared if symbol.scope == "armnn::ILayerSupport"]
    assert {symbol.kind for symbol in support} == {"function"}
    (activation,) = (symbol for symbol in support if symbol.own_name == "IsActivationSupported")
    assert activation.signature == (
        "virtual bool IsActivationSupported(const TensorInfo &input, const TensorInfo &output, "
        "const ActivationDescriptor &descriptor, "
        "Optional< std::string & > reasonIfUnsupported=EmptyOptional()) const"
    )
    assert activation.deprecated.startswith("This method is deprecated. Use ABI Stable IsLayerSupported")
    overloads = [symbol for symbol in declared if symbol.name == "armnn::INetwork::AddConvolution2dLayer"]
    assert sorted(symbol.deprecated is not None for symbol in overloads) == [False, True, True, True]


def test_a_namespace_without_its_page_is_known_from_the_files(old):
    (compute,) = (symbol for symbol in old.symbols if symbol.name == "armnn::Compute")
    assert (compute.page, compute.file) == ("namespacearmnn.xhtml", "include/armnn/BackendId.hpp")
    assert compute.brief.startswith("The Compute enum is now deprecated")
    assert sum(symbol.scope == "armnn::Compute" for symbol in old.symbols) == 4
    assert [(row.page, row.name) for row in old.pages if row.unreadable] == [
        ("namespacearmnn.xhtml", "armnn")
    ]
