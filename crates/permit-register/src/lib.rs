//! the register's file formats
