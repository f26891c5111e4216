mpireplay_layer(base USES fmt::fmt Boost::headers ZLIB::ZLIB zstd::libzstd_shared Threads::Threads ${CMAKE_DL_LIBS})
