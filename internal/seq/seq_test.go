package seq

import (
	"slices"
	"testing"
)

func TestUniqueKeepsTheFirstOfEach(t *testing.T) {
	if got := Unique([]int{3, 1, 3, 2, 1}); !slices.Equal(got, []int{3, 1, 2}) {
		t.Errorf("got %v", got)
	}
}
