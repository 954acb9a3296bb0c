package main

import (
	"fmt"
	"testing"
)

func TestMain(m *testing.M) {
	fmt.Println("before")
	m.Run()
	fmt.Println("after")
}

func TestAnswer(t *testing.T) {
	if answer() != 42 {
		t.Fail()
	}
}
