// Package names catches a misspelt name in an expression, which Lua would
// take for nil. It errs towards letting a name pass: one is refused only when
// neither the cart's source nor its state could give it a value.
package names
