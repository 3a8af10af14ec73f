// Package chrome finds and starts the user's Chrome, Chromium or Edge, and speaks the DevTools protocol to
// it over a pipe. The browser has a throwaway profile, listens on no port and can reach no host: whatever
// a page asks for, its driver must answer.
package chrome
