// Package picture makes what is shown of a game's pictures: strips, differences and GIFs. It never
// keeps a picture that it is given, as a game's is good only until its next frame.
package picture
