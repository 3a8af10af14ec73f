// Package web is the backend for browser games, which it plays unchanged in the user's Chrome, Chromium or
// Edge. The script in package page takes over time and runs the frames. This package gives the input, takes
// the pictures, and uses the browser's debugger for expressions and for questions about the past.
//
// A run depends only on its seed, its input and its files: package site keeps every answer that it gets.
package web
