namespace n {
/// Base.
class B { public: /** Eff. More. */ virtual void f() = 0; /// g
 void g(); int undoc; };
class C {};
}
/** @example ex.txt
 * An example. */
