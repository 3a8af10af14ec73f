// Package demo holds the bundled cart, a platformer of three rooms, and a route that wins it.
package demo
