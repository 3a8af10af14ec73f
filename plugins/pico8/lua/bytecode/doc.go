// Package bytecode compiles a syntax tree for a register machine.
//
// A chunk holds nothing of any one machine, so it can be loaded into many. No variable is ever
// reached through another call's registers, which is what lets a stack be copied or moved:
//
//   - A file-level local is a static: a numbered slot that every function addresses directly.
//   - A captured local that is never assigned is copied into the closure.
//   - A captured local that is assigned lives in a cell on the heap.
package bytecode
