-- The old name of map.
mapdraw = map
