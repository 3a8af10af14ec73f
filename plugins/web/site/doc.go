// Package site answers a page's requests: from the game's folder, from its dev server, or from another
// host. Every answer is kept in the session's files, so no request is ever sent twice.
package site
