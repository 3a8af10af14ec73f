package main

/*
#cgo linux freebsd LDFLAGS: -lGL
#cgo darwin CFLAGS: -DGL_SILENCE_DEPRECATION
#cgo darwin LDFLAGS: -framework OpenGL
#cgo windows LDFLAGS: -lopengl32

#ifdef __APPLE__
#include <OpenGL/gl.h>
#else
#include <GL/gl.h>
#endif
*/
import "C"

import (
	"image"
	"unsafe"
)

// present draws a picture over the whole back buffer. OpenGL 1.1 is enough for
// that, and needs no loader.
func present(frame *image.RGBA) {
	width, height := C.GLsizei(frame.Rect.Dx()), C.GLsizei(frame.Rect.Dy())
	C.glViewport(0, 0, width, height)
	C.glRasterPos2f(-1, 1)
	C.glPixelZoom(1, -1)
	C.glDrawPixels(width, height, C.GL_RGBA, C.GL_UNSIGNED_BYTE, unsafe.Pointer(unsafe.SliceData(frame.Pix)))
}

// readBack copies the back buffer, as a game that draws with the GPU has to.
func readBack(area image.Rectangle) *image.RGBA {
	upsideDown, picture := image.NewRGBA(area), image.NewRGBA(area)
	C.glReadPixels(0, 0, C.GLsizei(area.Dx()), C.GLsizei(area.Dy()), C.GL_RGBA, C.GL_UNSIGNED_BYTE, unsafe.Pointer(unsafe.SliceData(upsideDown.Pix)))
	for y := range area.Dy() {
		copy(picture.Pix[y*picture.Stride:][:picture.Stride], upsideDown.Pix[(area.Dy()-1-y)*picture.Stride:])
	}
	return picture
}
