"""Controlled nodes, shells, rays and paths. docs/action.md is their reference."""
