// Command protogen generates the Go code for a .proto file in the working
// folder. It stands in for protoc, so that nothing but Go is needed.
package main
