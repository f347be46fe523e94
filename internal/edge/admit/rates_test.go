package admit

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestACallerHasOneBurstAndEarnsItBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := newRates(5)
		allowance := func(player string) (calls int) {
			for calls < 1000 && limits.take(identity{player: player}) == nil {
				calls++
			}
			return calls
		}
		assert.Equal(t, 200, allowance("kim"))
		assert.Equal(t, 200, allowance("zoe"))
		time.Sleep(2 * time.Second)
		assert.Equal(t, 10, allowance("kim"))
		time.Sleep(time.Hour)
		assert.Equal(t, 200, allowance("kim"))
	})
}
