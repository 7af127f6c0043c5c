// Command compat prints each way in which one checkout of Onceplane breaks a program written against another.
// It compares the commands and the flags, and exits 1 if it finds a break.
//
//	compat RELEASED_DIR CURRENT_DIR
package main

import (
	"fmt"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: compat RELEASED_DIR CURRENT_DIR")
	}
	breaks, err := brokenFlags(os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	for _, line := range breaks {
		fmt.Println(line)
	}
	if len(breaks) > 0 {
		log.Fatal("these changes break programs that were written against the release")
	}
}
