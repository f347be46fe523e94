-- A history is read in spans of this size, or of one longer message. They are small, as each subscriber that catches up holds one.
return 16384
