mpireplay_layer(base USES fmt::fmt Boost::iostreams Threads::Threads ${CMAKE_DL_LIBS})
