// Built together with a benchmark, this has Go trace it to descriptor 3. The trace is never
// stopped, so its last buffers go unwritten.
package main

import (
	"os"
	"runtime/trace"
)

func init() {
	if err := trace.Start(os.NewFile(3, "trace")); err != nil {
		panic(err)
	}
}
