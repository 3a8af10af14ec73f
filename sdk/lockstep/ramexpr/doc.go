// Package ramexpr gives expressions to an engine that has memory but no language: `ram[0x10] > 3`.
//
// A game embeds an [Evaluator] over its own memory, and so gets until, watch, read, trace and
// explore. An expression only reads, has no loops, and gives a 64-bit integer, true or false.
package ramexpr
