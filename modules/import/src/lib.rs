//! Reads glTF and OBJ files into models.
