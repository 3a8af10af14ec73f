// Package child runs a plugin's process for go-plugin, in a way that its own
// runner does not: the child has an input pipe of its own, cannot block on its
// output, and is started by the SDK's package child, so it dies with the host.
package child
