// Package inquiry puts questions to the past. Each is answered on borrowed runners, so the session's own
// is never touched. One that is cut short returns the error of its context, and never words what it has
// as the whole answer.
package inquiry
