// Package lua runs PICO-8's Lua: version 5.2 with 16.16 numbers, and the part of the console's
// library that needs no console.
//
// Everything that a program can change lies in a few slices without pointers, and a Lua call is a
// record in one of them, never a Go call. So the machine can stop in the middle of any call, and a
// [Snapshot] taken there resumes. Nothing depends on time, addresses or chance: limits count
// instructions and live bytes, and the order of pairs depends only on what the program did.
//
// A host gives the machine its functions as a [Library] of [Native] functions, then calls
// [VM.Boot] and [VM.Run].
package lua
