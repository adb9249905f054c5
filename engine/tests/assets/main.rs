//! Readers, the packer and the registry, through the public API, on small generated files.

#[cfg(feature = "aseprite")]
mod aseprite_file;
#[cfg(feature = "aseprite")]
mod aseprite_writer;
mod clips;
mod files;
mod images;
mod json_sheets;
mod limits;
mod map_files;
mod mutation;
mod packer;
mod support;
mod text_sheets;
