/* gfxcc includes this when it only preprocesses. The pragma has the plugin
   refuse a file that tests the device's macro, as the output could hold only
   one of the two versions. */
#pragma __gfx_preprocess_only
