// Package child starts and reaps child processes. When one ends, so does all that it started, and none
// outlives this process, however that dies. A [Folder] is a private temporary folder with the same life.
package child
