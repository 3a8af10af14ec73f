// Package search adapts a run to package explore. Its runners leave the timeline, so none of them is ever
// the session's, and an answer counts only once it has been played again on a runner that nothing has
// looked into.
package search
