"""Memory-based learning over symbolic features, with the answers that TiMBL (Daelemans et al.) gives."""
