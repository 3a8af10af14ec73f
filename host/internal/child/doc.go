// Package child runs a plugin's process for go-plugin, in a way that its own
// runner does not: the child has an input pipe of its own, cannot block on its
// output, and dies with the host, as do the processes that it starts.
package child
