"""Sites made of files that a test has in memory."""

from scraper.sites.scratch import ScratchFiles


def site_of_files(opener, name, files):
    """Open these contents, which are bytes by their paths, as a site."""
    scratch = ScratchFiles(name, opener.scratch)
    for path, content in files.items():
        scratch.add(path, content)
    return opener.collected(scratch)
