ROSTemplateFormatVersion: 2015-09-01
Description: 网站 – a web server with a disk
Parameters:
  Size:
    Type: Number
    Default: 20
    MinValue: 20
  Flavor:
    Type: String
    Default: ecs.g6.large
  Password:
    Type: String
    Default: s3cret
    NoEcho: true
Resources:
  Web:
    Type: ALIYUN::ECS::Instance
    DependsOn: Data
    Properties:
      InstanceName: !Ref ALIYUN::StackName
      ImageId: ubuntu_22_04_x64_20G_alibase_20240130.vhd
      InstanceType: !Ref Flavor
      Password: !Ref Password
      VSwitchId: !Ref Switch
      SecurityGroupId: !GetAtt Group.SecurityGroupId
      UserData: |
        #!/bin/sh
        echo ready
  Vpc:
    Type: ALIYUN::ECS::VPC
    Properties:
      VpcName: сеть
      CidrBlock: 10.0.0.0/8
  Switch:
    Type: ALIYUN::ECS::VSwitch
    Properties:
      VpcId: !GetAtt [Vpc, VpcId]
      ZoneId: cn-hangzhou-b
      CidrBlock: 10.0.1.0/24
  Group:
    Type: ALIYUN::ECS::SecurityGroup
    Properties:
      VpcId: !Ref Vpc
      SecurityGroupIngress:
        - {IpProtocol: tcp, PortRange: 443/443, SourceCidrIp: 0.0.0.0/0}
      SecurityGroupEgress:
        - {IpProtocol: all, PortRange: -1/-1}
  Data:
    Type: ALIYUN::ECS::Disk
    Properties:
      DiskName: 数据
      DiskCategory: cloud_ssd
      Size: !Ref Size
      Tags:
        - {Key: tier, Value: 1.10}
Outputs:
  Address:
    Description: Where it listens
    Value: !GetAtt Web.PrivateIp
  Network:
    Value: !Ref Vpc
