// Package demo is a small live app on the inapp library: a 3D island and a
// panel, drawn in software so that it needs no display.
//
// Nothing moves by itself, so the same view always gives the same picture.
package demo
