package keys

import (
	"strconv"
	"strings"
	"sync"
)

// TagFor returns the smallest number whose cluster slot is key's. Braces round the key itself
// would change the slot of a key such as a}b.
func TagFor(key string) string {
	if _, rest, opened := strings.Cut(key, "{"); opened {
		if tag, _, closed := strings.Cut(rest, "}"); closed && tag != "" {
			key = tag
		}
	}
	return tagsBySlot()[slotOf(key)]
}

const slots = 16384

var tagsBySlot = sync.OnceValue(func() []string {
	tags := make([]string, slots)
	for n, found := 0, 0; found < slots; n++ {
		if tag := strconv.Itoa(n); tags[slotOf(tag)] == "" {
			tags[slotOf(tag)], found = tag, found+1
		}
	}
	return tags
})

// slotOf is Redis Cluster's CRC-16 (XMODEM) modulo 16384, which go-redis does not export.
func slotOf(tag string) uint16 {
	var crc uint16
	for i := range len(tag) {
		crc ^= uint16(tag[i]) << 8
		for range 8 {
			crc = crc<<1 ^ 0x1021*(crc>>15)
		}
	}
	return crc % slots
}
