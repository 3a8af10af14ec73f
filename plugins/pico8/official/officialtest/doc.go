// Package officialtest lets a test binary play `pico8 -x`, on the builtin console.
package officialtest
