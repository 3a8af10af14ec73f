package inquiry

// Progress is told how far some work has come.
type Progress func(done, total int)
