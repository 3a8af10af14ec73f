// Package tool declares a tool once, as a struct of arguments and a handler.
// Its schema, checks, defaults and reference page all come from that
// declaration, so they cannot disagree. It knows nothing of plugins or gRPC.
//
// Each exported field of the struct is an argument, described by its tags:
//
//	json      the name; ",inline" flattens a struct, as embedding it does
//	help      a few words for the schema, which every client pays for
//	doc       more words, for the reference page only
//	default   the value when omitted; without one, a pointer stays nil
//	min, max  the range of a number, or the length of a list
//	enum      the allowed strings, with commas between; on a list, of its items
//	required  "true" refuses a call without it
//	scalar    "true" lets a string be sent as true or false too
package tool
