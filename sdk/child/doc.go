// Package child finds installed programs, and starts and reaps them. When a process ends, so does all that it
// started, and none outlives this one, however that dies. A [Folder] is a private temporary folder with the same life.
package child
