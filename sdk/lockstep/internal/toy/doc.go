// Package toy is the engine that the tests of package lockstep and its parts play.
package toy
