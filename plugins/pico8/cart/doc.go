// Package cart reads PICO-8 cartridges: .p8 text, .p8.png pictures and .p8.rom
// images, with their includes, into a ROM, P8SCII code and a source map.
//
// A cart is not trusted. Every byte comes through a [Files], and [Disk]
// decides which files a cart may see.
package cart
