/// @file
#include "shapes/shape.hpp"
#include <cmath>

namespace {
int hidden() { return 1; }
}
void geo::Shape::scale(double by) { sides = by; }
/// Start.
int main(int argc, char** argv) { return hidden(); }
