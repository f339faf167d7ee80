//! the MCP client
