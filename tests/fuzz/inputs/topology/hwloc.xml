<?xml version="1.0" encoding="UTF-8"?>
<topology version="2.0">
<object type="Machine" cpuset="0xff" nodeset="0x3">
<info name="CPUVendor" value="AuthenticAMD"/><info name="CPUFamilyNumber" value="25"/><info name="CPUModelNumber" value="1"/>
<object type="Package" nodeset="0x1"><object type="NUMANode" os_index="0" cpuset="0x0f" nodeset="0x1"/>
<object type="Bridge" bridge_pci="0000:[10-13]"><object type="Bridge" pci_busid="0000:10:01.0" bridge_pci="0000:[11-13]">
<object type="PCIDev" pci_busid="0000:12:00.0" pci_type="0302 [10de:2330] [10de:0000] a1" pci_link_speed="63.0"/>
<object type="PCIDev" pci_busid="0000:13:00.0" pci_type="0207 [15b3:1021] [15b3:0000] 00"><object type="OSDev" name="mlx5_0"/></object>
</object></object></object>
<object type="NUMANode" os_index="1" cpuset="0xf0" nodeset="0x2"/>
</object>
<distances2 type="NUMANode" nbobjs="2" kind="5" name="NUMALatency" indexing="os"><indexes length="4">0 1 </indexes><u64values length="12">10 32 32 10 </u64values></distances2>
</topology>
