class_name MouseButton
## Hides Godot's enum, as a game may.
