// Package love is the backend for LÖVE 11. It is a manifest and Lua, all in the folder engine, and uses
// nothing that anyone's bridge could not. This package only embeds them.
package love
