"""A small library, edits of it, and pieces of client code that use it, mostly without naming what changes."""

HEADERS = {
    "kitchen/base.h": """\
#pragma once
namespace kitchen {
enum Colour { Red, Green };
enum class Mode { Bake, Grill };
typedef void (*Callback)(int code);
using Degrees = int;
struct Size { int width; int height; };
struct Plate { Size size; int weight; };
struct Lock { int id; };
struct Label { Label(const char *text); };
struct Device { virtual ~Device(); virtual int read() const = 0; };
struct Sensor : Device { virtual void calibrate(); protected: int offset; };
struct Gauge : Sensor { int read() const override; };
template <class T> struct Box { T &content(); typedef T item; };
template <class T> struct Traits;
template <> struct Traits<int> { typedef long wide; };
constexpr int racks = 2;
bool operator==(const Size &, const Size &);
}
""",
    "kitchen/oven.h": """\
#pragma once
#include <kitchen/base.h>
#include <kitchen/timer.h>
#define KITCHEN_HEAT(oven) (oven).heat(180)
#define KITCHEN_CALL(name) kitchen::do_##name()
#define KITCHEN_PROBE(name) struct name : kitchen::Sensor
namespace kitchen {
struct Tray { int *begin(); int *end(); int count() const; void slide(); };
struct Door { void open(); private: Lock lock; };
struct Handle { Tray *operator->(); explicit operator bool() const; };
class Oven {
 public:
  Oven();
  Oven(int racks, int volume);
  struct Lamp { void light(); };
  void heat(Degrees degrees);
  void heat(int degrees, Mode mode);
  void on_done(Callback callback);
  void put(Plate plate);
  void name(Label label);
  Tray &tray();
  Door &door();
  Lamp lamp();
  Handle handle();
  Size size() const;
  Box<Tray> boxed();
  auto deduced() { return Lamp(); }
  static int made;
};
Oven &oven();
void paint(int colour);
void do_wash();
void weigh(const Plate &plate);
}
""",
    "kitchen/timer.h": "#pragma once\nnamespace kitchen { struct Timer { void start(); int count(); }; }",
    "kitchen/sink.h": "#pragma once\nnamespace kitchen { struct Sink { void open(); int count(); }; }",
}

# Each edit replaces one text, or removes the header of that name.
EDITS = [
    ("(*Callback)(int code)", "(*Callback)(int code, void *data)"),
    ("enum Colour", "enum class Colour"),
    ("Bake, Grill", "Bake"),
    ("using Degrees = int;", "struct Degrees { explicit Degrees(int); };"),
    ("int width; int height;", "int width;"),
    ("int width; int height;", "int width; const char *height;"),
    ("Size size; int weight;", "Size size; const char *kind; int weight;"),
    ("struct Plate { Size size;", "struct Plate { Plate(); Size size;"),
    ("struct Lock { int id; };", "struct Lock { Lock(); Lock(const Lock &) = delete; int id; };"),
    ("struct Door { void open();", "struct Door { Door(Door &&); void open();"),
    ("Label(const char", "explicit Label(const char"),
    ("virtual ~Device();", "virtual ~Device(); virtual void reset() = 0;"),
    ("virtual void calibrate();", "virtual void calibrate() = 0;"),
    ("virtual void calibrate();", "void calibrate();"),
    ("struct Sensor : Device", "struct Sensor : private Device"),
    ("struct Gauge :", "struct Gauge final :"),
    ("int read() const override;", ""),
    ("protected: int offset;", "private: int offset;"),
    ("T &content();", "T &get_content();"),
    ("typedef T item;", ""),
    ("typedef long wide;", ""),
    ("constexpr int racks = 2;", "extern const int racks;"),
    ("bool operator==(const Size &, const Size &);", ""),
    ("#include <kitchen/timer.h>\n", ""),
    ("#define KITCHEN_HEAT(oven) (oven).heat(180)", ""),
    ("#define KITCHEN_CALL", "#define start 1\n#define KITCHEN_CALL"),
    ("int *begin();", "int *first();"),
    ("void slide();", "void slide(int);"),
    ("Tray *operator->();", ""),
    ("explicit operator bool() const;", ""),
    ("  Oven();\n", ""),
    ("Oven(int racks, int volume);", "Oven(int racks, int volume, int watts);"),
    ("void light();", ""),
    ("void heat(Degrees degrees);", ""),
    ("void heat(int degrees, Mode mode);", ""),
    ("Size size() const;", "int size() const;"),
    ("static int made;", "int made;"),
    ("void paint(int colour);", "void paint(long colour); void paint(short colour);"),
    ("void do_wash();", ""),
    ("struct Sink { void open();", "struct Sink {"),
    ("void start(); int count();", "void start();"),
    ("kitchen/sink.h", None),
]

# In each piece, `$` stands for a unique number.
PIECES = [
    "void f$() { kitchen::oven().on_done([](int) {}); }",
    "void f$() { kitchen::paint(kitchen::Red); }",
    "void f$() { using namespace kitchen; int colour = Green; (void)colour; }",
    "void f$() { kitchen::oven().heat(1); }",
    "void f$() { kitchen::oven().heat(1, kitchen::Mode::Grill); }",
    "void f$() { kitchen::oven().put({{1, 2}, 3}); }",
    "void f$() { kitchen::Plate plate = {{1, 2}, 3}; kitchen::weigh(plate); }",
    "kitchen::Size f$() { return {1, 2}; }",
    "int f$() { auto [w, h] = kitchen::oven().size(); return w + h; }",
    "int f$() { return kitchen::oven().size().height; }",
    "bool f$() { return kitchen::oven().size() == kitchen::oven().size(); }",
    "void f$() { auto copy = kitchen::oven().door(); copy.open(); }",
    "void f$() { kitchen::oven().door().open(); }",
    'void f$() { kitchen::oven().name("left"); }',
    "struct Mine$ : kitchen::Sensor { int read() const override; } mine$;",
    "struct Mine$ : kitchen::Gauge {} mine$;",
    "using Base$ = kitchen::Gauge; struct Mine$ : Base$ { void calibrate() override; } mine$;",
    "template <class B> struct Mix$ : B { int read() const override; }; Mix$<kitchen::Sensor> mine$;",
    "struct Mine$ : kitchen::Sensor { int read() const override { return offset; } };",
    "KITCHEN_PROBE(Mine$) { int read() const override; } mine$;",
    "kitchen::Gauge gauge$;",
    "int f$(kitchen::Sensor &sensor) { return sensor.read(); }",
    "void g$(kitchen::Device *); void f$(kitchen::Gauge *gauge) { g$(gauge); }",
    "void f$() { kitchen::oven().boxed().content().slide(); }",
    "decltype(kitchen::oven().boxed())::item *tray$;",
    "kitchen::Traits<int>::wide wide$;",
    "int slots$[kitchen::racks];",
    "void f$() { kitchen::Timer timer; timer.start(); }",
    "void f$() { KITCHEN_HEAT(kitchen::oven()); }",
    "void f$() { KITCHEN_CALL(wash); }",
    "#define DO$(what) what()\nvoid f$() { kitchen::oven().tray().DO$(slide); }",
    "#define ON$(object, what) object.what()\nvoid f$() { ON$(kitchen::oven().tray(), slide); }",
    "int f$() { int sum = 0; for (auto each : kitchen::oven().tray()) sum += each; return sum; }",
    "int f$() { return kitchen::oven().handle()->count(); }",
    "void f$() { if (kitchen::oven().handle()) {} }",
    "void f$() { kitchen::Oven oven; }",
    "void f$() { kitchen::Oven oven(1, 2); }",
    "void f$(kitchen::Oven &oven) { oven = {1, 2}; }",
    "void f$() { auto oven = kitchen::oven(); decltype(oven) other(1, 2); }",
    "void f$() { kitchen::oven().lamp().light(); }",
    "void f$() { kitchen::oven().deduced().light(); }",
    "auto member$ = &kitchen::Tray::slide; void f$() { (kitchen::oven().tray().*member$)(); }",
    "int f$() { return kitchen::Oven::made; }",
    "#include <kitchen/sink.h>\nvoid f$(kitchen::Sink &sink) { sink.open(); }",
    "struct Own$ { void open(); int count(); }; void f$(Own$ own) { own.open(); own.count(); }",
    "int f$() { return kitchen::oven().tray().count(); }",
    "void f$() { kitchen::Plate one, two{}; kitchen::weigh(one); }",
    "kitchen::Size sizes$[2] = {{1, 2}, {3, 4}};",
    "struct Own$ { kitchen::Oven oven; Own$() : oven(1, 2) {} };",
    "struct Own$ { kitchen::Size size; }; Own$ own$ = {{1, 2}};",
    "typedef kitchen::Size Own$; Own$ own$ = {1, 2};",
    "void f$(kitchen::Size *sizes) { sizes[0] = {1, 2}; }",
]


def edited(edits):
    headers = dict(HEADERS)
    for old, new in edits:
        headers = {path: text.replace(old, new or "") for path, text in headers.items() if path != old}
    return headers


def client(numbers):
    return "#include <kitchen/oven.h>\n" + "\n".join(PIECES[n].replace("$", str(n)) for n in numbers) + "\n"
