//go:build !unix

package sdk

import "os"

// exitWithChildren leaves the children to the job object that the host made.
func exitWithChildren() { os.Exit(0) }
