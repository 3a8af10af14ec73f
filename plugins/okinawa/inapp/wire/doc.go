// Package wire is what the two ends of the Okinawa protocol share: the thirteen
// tools and their arguments. The plugin and the in-app library both declare
// their tools from it, so they cannot disagree.
package wire
