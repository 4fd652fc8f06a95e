/** @file
 * @brief File brief.
 *
 * File details. */
#include <vector>
#include "base.hpp"
/** @defgroup grp A group
 * Group text. @{ */
/** Max macro. */
#define MAX(a,b) ((a)>(b)?(a):(b))
/// Simple struct.
struct S { int x; /**< the x */ union { int u; float v; } w; };
/** @} */
/// NS brief.
namespace n {
/// A concept.
template<class T> concept Small = sizeof(T) < 4;
/** @brief Widget brief.
 *
 * Long vector<T> a|b `co` *em* **b**.
 * @deprecated Use B instead.
 * @tparam T type */
template<class T> requires Small<T> class W final : public B, protected virtual C, private std::vector<T> {
public:
  /// Colours.
  enum class E : int { R = 1, ///< red
   G ///< green @deprecated no
  };
  /** @name Mine
   * Group words. @{ */
  /** @brief Do it.
   *
   * Text http://example.com/ and <a href="http://example.org">y</a> \f$a^2\f$ \f[ b_1 \f]
   * - one
   *   - two
   * 1. first
   *
   * | a | b |
   * |---|--:|
   * | 1 | 2 |
   * @code{.cpp}
   * int x = f(1);
   *   y;
   * @endcode
   * @verbatim
 raw
   @endverbatim
   * @param[in] a first
   * @param b,c second
   * @return value
   * @retval 0 ok
   * @throws X bad
   * @note a note
   * @warning warn
   * @see B::f
   * @since 1.0
   * @par Title
   * par text
   * @todo later
   * @deprecated
   * @image html p.png "Cap"
   */
  template<class U> requires Small<U> explicit W(int a, U b = 3, int c = 4) noexcept;
  /** @} */
  void f() override { g(); }
  /// Only brief.
  [[deprecated("x")]] static constexpr int k = 3;
  void (*cb)(int);
  friend class B;
  struct In {};
protected:
  auto t() const -> int = delete;
};
}
