<root>
  <GameObject name="Tower" position="(2.0000, 0.0000, -4.5000)" rotation="(0.0000, 0.0000, 0.0000, 1.0000)" scale="(1.0000, 3.0000, 1.0000)" mesh="cube">
    <Components>
      <ColorMaterial materialName="stone" mainColor="(0.1000, 0.1000, 0.1000)" shininess="8" />
    </Components>
    <GameObject name="Arm" position="(0.0000, 1.0000, 0.0000)" rotation="(0.0000, 0.0000, 0.7071, 0.7071)" scale="(1.0000, 1.0000, 1.0000)" mesh="gate">
      <Components>
        <TextureMaterial materialName="stone" mainColor="(1.0000, 0.5000, 0.0000)" shininess="16.0000" diffuseTextureName="moss" specularTextureName="blackTexture" />
        <BridgeComponent />
      </Components>
      <GameObject name="Lamp" position="(0.5000, 0.2500, 1.0000)" rotation="(0.0000, 0.0000, 0.0000, 1.0000)" scale="(1.0000, 1.0000, 1.0000)">
        <Components>
          <Light type="SPOT" color="(1.0000, 1.0000, 1.0000)" intensity="2.5000" attenuationConstants="(1.0000, 0.1000, 0.0100)" cutoffAngle="20" outercutoffAngle="30" />
          <AudioSource musicName="hum" loop="True" playOnInit="True" is3DSource="False" isStatic="True" volume="50" pitch="1.0000" minDistance="2" attenuation="1" />
          <BridgeComponent />
        </Components>
      </GameObject>
    </GameObject>
  </GameObject>
  <GameObject name="Lamp" position="(0.0000, 2.0000, 9.0000)" rotation="(0.0000, 0.0000, 0.0000, 1.0000)" scale="(1.0000, 1.0000, 1.0000)" mesh="ghost">
    <Components>
      <Camera FOV="60" aspectRatio="1.7778" nearClipPlane="0.3000" farClipPlane="1000" />
      <AudioListener globalVolume="100" isStatic="False" />
    </Components>
  </GameObject>
</root>
