/// @file
/// Shapes.
#include <vector>
#include "shapes/util.h"

/// The version.
#define SHAPES_VERSION 3
/// The larger one.
#define SHAPES_MAX(a, b) ((a) > (b) ? (a) : (b))

/// All shapes.
namespace geo {

/// A colour.
enum class Colour : unsigned char { Red = 1, /**< Warm. */ Green, Blue = Red << 2 };
/// Plain flags.
enum Flags { Filled, Dashed };
enum { Unnamed = 7 };
/// A list.
template <typename T> using List = std::vector<T>;
/// A callback.
typedef int (*Callback)(int code, void* data);
/// The limit.
constexpr int limit = 10;

/// A base.
class Shape {
public:
    /// A corner.
    struct Corner { int x; /**< Across. */ int y : 4; char label[8]; };
    enum Kind { Open, Closed };
    explicit Shape(int sides = 3);
    Shape(const Shape&) = delete;
    virtual ~Shape();
    /// The area of a `vector<T>`.
    virtual double area() const = 0;
    /// Scale evenly.
    /// @param by how much
    void scale(double by);
    void scale(double x, double y) noexcept;
    static Shape* make(const char* name = "a, (b)");
    bool operator<(const Shape& other) const;
    int operator()(int at) const;
    operator bool() const;
    /// Visit.
    template <typename F, int N = 2> void visit(F&& visitor);
    friend class Canvas;
    friend bool operator==(const Shape& a, const Shape& b);
    /// @name Placing
    /// @{
    void move(int dx);
protected:
    /// Place it.
    void place(int x);
    /// @}
    int sides;
    static int count;
private:
    int secret;
};

/// A circle.
class Circle final : public Shape {
public:
    double area() const override;
    using Shape::scale;
};

/// A box.
template <typename T, int N> struct Box { T item; /**< It. */ };
/// A box of flags.
template <> struct Box<bool, 1> { unsigned bits; /**< Them. */ };
/// A value.
union Value { int whole; float part; };

/// Print it.
/// @relates Shape
void print(const Shape& shape);

/// Inside.
namespace detail {
/// Help.
int help(int a, ...);
}
}

/// At the top.
class Canvas { public: void clear(); };
